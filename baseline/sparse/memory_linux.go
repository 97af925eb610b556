package sparse

import "golang.org/x/sys/unix"

// preferHugePages is only advice, so a refusal does not matter.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
