// White space that reaches the # operator is part of a string.
#define QUOTE(x) # x
#define EXPANDED(x) QUOTE(x)
#define SUM a  +  b
__constant char *texts[] = {QUOTE(1 +   2), QUOTE(1+2), EXPANDED(SUM), QUOTE(f( /* x */
    y))};
