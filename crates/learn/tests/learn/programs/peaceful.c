/* The form of ZGB, in a game whose sprites run only into the level. */
#define TESTS_SPRITES false
#include "typed.c"
