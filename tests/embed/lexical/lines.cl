/* Line numbers
   can be seen. */
#define HERE \
    __LINE__

int first = HERE; // on line 6
/*
 */ int second = \
    HERE;
#line 100

int third = __LINE__;
