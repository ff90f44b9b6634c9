#!/usr/bin/env bash
# Adds the routine, the pass, the target and the operator of docs/architecture.md to a copy of the
# source, and tries each. Only the files that change are compiled; the arguments after the first are
# the command's objects and archives, which supply the rest.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/../package/common.sh"

needs_driver
needs glslangValidator pkg-config
cp -r "$root"/{glsl-lib,include,src} .

# edit FILE SED_SCRIPT
edit() {
    sed -i.before "$2" "$1"
    ! cmp -s "$1" "$1.before" || fail "$1 has no place for: $2"
}

cp "$EXAMPLES/architecture/luma.glsl" glsl-lib

cp "$EXAMPLES/architecture/squares.c" src/passes/simplify
edit src/passes/simplify/simplify.h '/^bool fk_pass_zero(/{p;s/zero/squares/}'
edit src/passes/pipeline.c '/^    {"unroll",/i #include "architecture/squares_row.inc"'

edit src/glsl/tree/target.c "/^const Target \*fk_target_row/i #include \"architecture/es310.inc\""
edit src/glsl/tree/target.c '/case FK_TARGET_GL330:/a case FK_TARGET_ES310: return &es310;'
edit include/fragkit/layout.h '/^} fk_target;/i , FK_TARGET_ES310'
edit src/layout/enums.c 's/"gl330"/&, "es310"/'

cp "$EXAMPLES/architecture/gate.glsl" glsl-lib/ops
edit src/ops/elementwise.c '/^const OpRow fk_elementwise_ops/i #include "architecture/plan_gate.inc"'
edit src/ops/elementwise.c '/^const OpRow fk_elementwise_ops/a #include "architecture/gate_row.inc"'

embed() {
    cmake "-DSOURCE_DIR=$PWD/$1" "-DTABLE=$2" "-DOUTPUT=$2.c" -P "$root/cmake/EmbedLibraries.cmake"
}
embed glsl-lib fk_embedded_libraries
embed glsl-lib/ops fk_embedded_ops
read -ra link_options <<<"$LDFLAGS $(pkg-config --libs libpng libjpeg)"
quietly "$CC" -std=c11 -Wall -Werror -Iinclude -Isrc "-I$EXAMPLES" -o fragkit fk_embedded_*.c \
    src/{passes/simplify/squares,passes/pipeline,glsl/tree/target,layout/enums,ops/elementwise}.c \
    "${@:2}" "${link_options[@]}" -lm -ldl

expect_output $'out: float32 [1]\n[0.7152]' ./fragkit run - --in "A=[1]" \
    <<<"float process() { return luma(vec3(0, A(), 0)); }"

shader=$(./fragkit gen - --in A=1 <<<"float process() { float x = A(); return pow(x, 2.0); }")
[[ $shader == *"x * x"* && $shader != *pow* ]] || fail "the pass has not squared x:" "$shader"

./fragkit gen "$root/samples/kernels/blur.glsl" --in A=5,7,3 --target es310 >blur.frag
expect_output "#version 310 es" head -n 1 blur.frag
quietly glslangValidator blur.frag

expect_output $'out: float32 [2]\n[-1,  3]' ./fragkit op Gate --in "[-2,6]" --attr alpha=0
