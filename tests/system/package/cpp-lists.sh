#!/usr/bin/env bash
# In C++, a macro that makes a list gives one that outlasts its statement, or does not compile.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/common.sh"
needs g++ clang++

cat >constants.cpp <<'END'
#include <cstdio>

#include <fragkit/graph.h>

static fk_kernel_desc kernel_desc()
{
    fk_kernel_desc desc = {};
    desc.inputs = FK_NAMES("A", "B");
    return desc;
}

int main()
{
    const int rows = 3;
    fk_tensor_desc matrix = {}, vector = {}, scalar = {};
    matrix.shape = FK_SHAPE(rows, 4);
    vector.shape = FK_SHAPE(7);
    scalar.shape = FK_SCALAR;
    fk_kernel_desc kernel = kernel_desc();
    std::printf("%d: %d %d, %d: %d, %d, %d: %s %s\n", matrix.shape.rank, matrix.shape.dims[0],
                matrix.shape.dims[1], vector.shape.rank, vector.shape.dims[0], scalar.shape.rank,
                int(kernel.inputs.count), kernel.inputs.items[0], kernel.inputs.items[1]);
}
END

# compiles COMPILER EXPRESSION
compiles() {
    "$1" -std=c++20 -fsyntax-only "-I$root/include" -x c++ - 2>refusal <<END
#include <fragkit/graph.h>
int global;
void use(int size, float scale, const char *name, fk_tensor *tensor, fk_value *value)
{
    auto list = $2;
}
END
}

for compiler in g++ clang++; do
    for standard in c++11 c++20; do
        quietly "$compiler" "-std=$standard" -O2 -pedantic -Wall -Wextra -Werror "-I$root/include" \
            constants.cpp -o constants
        expect_output "2: 3 4, 1: 7, 0, 2: A B" ./constants
    done
    for list in "FK_SHAPE(1, 2)" "fk_attribute{FK_INTS(1, 2)}" "fk_attribute{FK_FLOATS(0.5f)}"; do
        compiles "$compiler" "$list" || fail "$(<refusal)"
    done
    for list in "FK_SHAPE(size, 2)" "FK_SHAPE(global)" "FK_NAMES(name)" "FK_TENSORS(tensor)" \
        "FK_VALUES(value)" "fk_attribute{FK_INTS(size)}" "fk_attribute{FK_FLOATS(scale)}"; do
        ! compiles "$compiler" "$list" || fail "$compiler compiles $list, which would dangle"
    done
done
