#include "tester/shim/image.h"

__asm__(".pushsection .rodata\n"
        ".global shim_image, shim_image_end\n"
        "shim_image: .incbin \"" SHIM_PATH "\"\n"
        "shim_image_end:\n"
        ".popsection");
