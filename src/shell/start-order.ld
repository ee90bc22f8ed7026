/* Written by tools/order_start.py, which says why. */
SECTIONS {
  .rodata.start : { *(.rodata .rodata.*) }
  .text.start : {
    *crt1.o(.text .text.*)
    *libc.a:*(.text)
    *(.text.startup.main)
    *(.text._Exit .text._Exit.*)
  }
} INSERT BEFORE .text;
