/* Times and sizes in a message, which may be any number: a tester's pass through the broker. */
#pragma once

/* Cuts each field that ends in _ms, _min, _kib or _bytes, at any depth, to a size that no contest
 * reaches. Sums and changes of unit then cannot overflow. */
void wire_bound(void *message);
