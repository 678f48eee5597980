/* Times, sizes and scores in a message, which may be any number: a tester's pass through the
 * broker. */
#pragma once

/* Cuts each, known by its name and at any depth, to a size that no contest reaches. Differences and
 * changes of unit then cannot overflow. */
void wire_bound(void *message);
