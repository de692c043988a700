package decompress

import (
	"os"

	"golang.org/x/sys/unix"
)

// growPipeBuffer requests the largest pipe buffer that needs no privilege, so that the
// writer waits less often. A failure costs only speed.
func growPipeBuffer(f *os.File) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
