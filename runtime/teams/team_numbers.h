/* This process's numbers for its teams. A message carries its receiver's number, so the members
 * need not agree on one, and a number is free again as soon as its team's last call has ended here.
 */
#ifndef RUNTIME_TEAMS_TEAM_NUMBERS_H
#define RUNTIME_TEAMS_TEAM_NUMBERS_H

#include <stdint.h>

#define NO_TEAM_NUMBER UINT32_MAX

/* The lowest free number below the limit, or NO_TEAM_NUMBER. */
uint32_t team_number_take(uint32_t limit);
void team_number_return(uint32_t number);

#endif
