//go:build !(amd64 || arm64) || noasm

package kernel

func selectForCPU(s Set) Set { return s }
