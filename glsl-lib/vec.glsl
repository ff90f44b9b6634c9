// Arrays of indices, as long as the output's rank.

#define EACH_AXIS for (int axis = 0; axis < fk_rank; axis++)

void addVec(int src[fk_rank], inout int dest[fk_rank]) { @unroll EACH_AXIS dest[axis] += src[axis]; }
void subVec(int src[fk_rank], inout int dest[fk_rank]) { @unroll EACH_AXIS dest[axis] -= src[axis]; }
void mulVec(int src[fk_rank], inout int dest[fk_rank]) { @unroll EACH_AXIS dest[axis] *= src[axis]; }
void divVec(int src[fk_rank], inout int dest[fk_rank]) { @unroll EACH_AXIS dest[axis] /= src[axis]; }
void copyVec(int src[fk_rank], out int dest[fk_rank]) { @unroll EACH_AXIS dest[axis] = src[axis]; }

// A negative index counts from the end, and one that is out of range means the last item.
#define WITHIN(axis) (axis < 0 || axis >= fk_rank ? fk_rank - 1 : axis)
#define ITEM(index) WITHIN((index < 0 ? index + fk_rank : index))

void setVecItem(inout int m[fk_rank], int index, int value) { m[ITEM(index)] = value; }

int getVecItem(int m[fk_rank], int index) { return m[ITEM(index)]; }
