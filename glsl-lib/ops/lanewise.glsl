// For a kernel that leaves some axis of X as it is, and so can move a quad as it would an element.
// It defines `V value_at(int idx[RANK])`, in which it reads X as READ_X(idx).
#ifdef BLOCK_AXIS
#define V vec4
#define READ_X fk_quad_X

V value_at(int idx[RANK]);

void fk_block(int idx[RANK], out vec4 block[1]) {
    idx[BLOCK_AXIS] /= 4;
    block[0] = value_at(idx);
}
#else
#define V T
#define READ_X X

V value_at(int idx[RANK]);

T process(int idx[RANK]) { return value_at(idx); }
#endif
