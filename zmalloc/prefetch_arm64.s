#include "textflag.h"

TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVD p+0(FP), R0
	PRFM (R0), PLDL1KEEP
	RET

TEXT ·PrefetchAll(SB), NOSPLIT, $0-24
	MOVD addresses_base+0(FP), R1
	MOVD addresses_len+8(FP), R2

next:
	CBZ    R2, done
	MOVD.P 8(R1), R0
	PRFM   (R0), PLDL1KEEP
	SUB    $1, R2
	B      next

done:
	RET

TEXT ·PrefetchSpans(SB), NOSPLIT, $0-40
	MOVD addresses_base+0(FP), R1
	MOVD addresses_len+8(FP), R2
	MOVD first+24(FP), R3
	MOVD last+32(FP), R4

next:
	CBZ    R2, done
	MOVD.P 8(R1), R0
	ADD    R3, R0, R5
	ADD    R4, R0, R6
	PRFM   (R5), PLDL1KEEP
	PRFM   (R6), PLDL1KEEP
	SUB    $1, R2
	B      next

done:
	RET

TEXT ·PrefetchRange(SB), NOSPLIT, $0-16
	MOVD p+0(FP), R0
	MOVD n+8(FP), R1
	ADD  R0, R1
	AND  $-64, R0

next:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLT  next
	RET
