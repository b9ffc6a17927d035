#include "base/descriptors.h"

#include <fcntl.h>
#include <unistd.h>

void
sl_hold_standard_descriptors (void)
{
  /* open() takes the lowest free number. The direction is the one that the descriptor is not used in. */
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0)
      open ("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}
