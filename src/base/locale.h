/* Sets a program up to speak the user's language. */
#pragma once

/* Call before any message. SPANLANE_LOCALEDIR names the translations of a program that is not installed. */
void sl_locale_init (void);
