module github.com/cpgscan/cpgscan

go 1.27.0

require (
	github.com/biogo/biogo v1.0.4
	github.com/biogo/hts v1.4.5
	github.com/creack/pty v1.1.25
	github.com/klauspost/compress v1.21.1
	github.com/mikelolasagasti/xz v1.0.1
	github.com/rogpeppe/go-internal v1.16.0
	github.com/spf13/cobra v1.10.2
	github.com/spf13/pflag v1.1.0
	github.com/ulikunitz/xz v0.5.18
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
)
