/* Keeps files from taking the place of a standard descriptor that a program was started without. */
#pragma once

/* Call first in main(). Reading a closed input and writing a closed output still fail. */
void sl_hold_standard_descriptors (void);
