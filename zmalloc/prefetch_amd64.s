#include "textflag.h"

TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVQ       p+0(FP), AX
	PREFETCHT0 (AX)
	RET

TEXT ·PrefetchAll(SB), NOSPLIT, $0-24
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX

next:
	SUBQ       $1, CX
	JLT        done
	MOVQ       (SI), AX
	ADDQ       $8, SI
	PREFETCHT0 (AX)
	JMP        next

done:
	RET

TEXT ·PrefetchSpans(SB), NOSPLIT, $0-40
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX
	MOVQ first+24(FP), R8
	MOVQ last+32(FP), R9

next:
	SUBQ       $1, CX
	JLT        done
	MOVQ       (SI), AX
	ADDQ       $8, SI
	PREFETCHT0 (AX)(R8*1)
	PREFETCHT0 (AX)(R9*1)
	JMP        next

done:
	RET

TEXT ·PrefetchRange(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ n+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JLT        next
	RET
