/* RESULT is the routine's type, and CALL its attributes. */
RESULT overlaps(unsigned char margin, unsigned char x, unsigned char foe) CALL;
