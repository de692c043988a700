//go:build arm64 && !noasm

#include "go_asm.h"
#include "textflag.h"

#define OUT      R1
#define LAST_OUT R2
#define IN       R3
#define LAST_IN  R4
#define AFTER_CR R5
#define LINES    R6
#define STOPS    R7

// ENCODE turns the 16 bytes in text into indices, and leaves in stops a bit
// for each that is no letter. V16 and V17 hold the entries for the bytes from
// 0x20, and V18 to V21 those from 0x40.
#define ENCODE(text, stops) \
	VSUB  V22.B16, text, text                              \
	VTBL  text, [V16.B16, V17.B16], stops                  \
	VSUB  V22.B16, text, text                              \
	VTBL  text, [V18.B16, V19.B16, V20.B16, V21.B16], text \
	VORR  stops, text, text                                \
	VCMEQ V24.B16, text, stops                             \
	VAND  V25.B16, stops, stops                            \
	VEOR  V23.B16, text, text

// func linesNEON(table *vectorTable, dst, src []byte, afterCR bool) (written, read, lines int)
//
// Each turn encodes and stores 32 bytes, and keeps those before the first that
// is no letter. If that is a line end, the next turn begins after it.
TEXT ·linesNEON(SB), NOSPLIT, $0-88
	MOVD   table+0(FP), R0
	VLD1.P 32(R0), [V16.B16, V17.B16]
	VLD1   (R0), [V18.B16, V19.B16, V20.B16, V21.B16]
	VMOVI  $const_firstEntry, V22.B16
	VMOVI  $const_letterBit, V23.B16
	VMOVI  $0, V24.B16
	MOVD   $0x8040201008040201, R0
	VDUP   R0, V25.D2

	MOVD  dst_base+8(FP), OUT
	MOVD  dst_len+16(FP), LAST_OUT
	ADD   OUT, LAST_OUT
	SUB   $32, LAST_OUT
	MOVD  src_base+32(FP), IN
	MOVD  src_len+40(FP), LAST_IN
	ADD   IN, LAST_IN
	SUB   $32, LAST_IN
	MOVBU afterCR+56(FP), AFTER_CR
	MOVD  $0, LINES

loop:
	CMP  LAST_IN, IN
	BGT  done
	CMP  LAST_OUT, OUT
	BGT  done
	VLD1 (IN), [V0.B16, V1.B16]
	ENCODE(V0.B16, V2.B16)
	ENCODE(V1.B16, V3.B16)
	VST1 [V0.B16, V1.B16], (OUT)

	// Sum the bits of each eight bytes, for a mask of 32.
	VADDP V3.B16, V2.B16, V2.B16
	VADDP V2.B16, V2.B16, V2.B16
	VADDP V2.B16, V2.B16, V2.B16
	VMOV  V2.S[0], STOPS
	CBNZW STOPS, stop
	ADD   $32, IN
	ADD   $32, OUT
	MOVD  $0, AFTER_CR
	B     loop

stop:
	RBITW STOPS, R0
	CLZW  R0, R0
	ADD   R0, IN
	ADD   R0, OUT
	AND   STOPS, AFTER_CR // It holds only if no letter has come between.
	MOVBU (IN), R0
	CMP   $'\n', R0
	BNE   notLF
	EOR   $1, AFTER_CR
	ADD   AFTER_CR, LINES
	MOVD  $0, AFTER_CR
	ADD   $1, IN
	B     loop

notLF:
	CMP  $'\r', R0
	BNE  done
	ADD  $1, LINES
	MOVD $1, AFTER_CR
	ADD  $1, IN
	B    loop

done:
	MOVD dst_base+8(FP), R0
	SUB  R0, OUT
	MOVD OUT, written+64(FP)
	MOVD src_base+32(FP), R0
	SUB  R0, IN
	MOVD IN, read+72(FP)
	MOVD LINES, lines+80(FP)
	RET
