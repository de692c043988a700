# docs/install.md shows how to build this recipe, and docs/CONTRIBUTING.md how to submit it to Bioconda.
schema_version: 1

context:
  version: ${{ (load_from_file("../../internal/version/release.txt") | split(" "))[0] }}

package:
  name: cpgscan
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  skip: win
  script:
    # "local" is the channel's Go. If that is older than go.mod requires, GOTOOLCHAIN selects another.
    - export GOTOOLCHAIN=${{ env.get("GOTOOLCHAIN", default="local") }}
    - scripts/install "$PREFIX"
    - mv "$PREFIX/share/licenses/cpgscan" licenses

requirements:
  build:
    - ${{ compiler("go-nocgo") }}
  run_exports:
    # Before 1.0, a minor release may change the command line or the output.
    - ${{ pin_subpackage("cpgscan", upper_bound="x.x") }}

tests:
  # These commands need no files, since Bioconda runs them in a container that has only the package.
  - script:
      - test "$(cpgscan --version)" = "cpgscan ${{ version }}"
      - cpgscan simulate --length 1000000 > genome.fa
      - cpgscan genome.fa -o islands.bed
      - grep -q "CpG:" islands.bed
  - package_contents:
      strict: true
      bin:
        - cpgscan
      files:
        - share/man/man1/cpgscan.1
        - share/bash-completion/completions/cpgscan
        - share/zsh/site-functions/_cpgscan
        - share/fish/vendor_completions.d/cpgscan.fish

about:
  summary: Find CpG islands in a genome
  description: |
    cpgscan finds CpG islands from sequence alone, with a hidden Markov model or with the classic
    rules, and relates them to genes and to measured methylation.
  license: MIT
  license_family: MIT
  license_file: licenses/

extra:
  additional-platforms:
    - linux-aarch64
    - osx-arm64
