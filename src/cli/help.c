/* The text of --help. A test runs every line that starts with "$ ". */
#include <stdio.h>
#include <string.h>

#include "commands.h"

static const char OVERVIEW[] =
    "fragkit turns a few lines of GLSL into a fragment shader that computes a tensor,\n"
    "and runs it.\n"
    "\n"
    "Usage:\n"
    "  fragkit run KERNEL [OPTION]...   Run a kernel on tensors\n"
    "  fragkit gen KERNEL [OPTION]...   Print a kernel's shader; needs no GL\n"
    "  fragkit op TYPE [OPTION]...      Run an ONNX operator on tensors\n"
    "  fragkit model FILE [OPTION]...   Run an ONNX model, or describe it\n"
    "  fragkit embed DIR -o FILE.c      Expand a folder of shaders and embed them in C\n"
    "  fragkit info [OPTION]...         Describe the device and its limits\n"
    "  fragkit selftest [OPTION]...     Check the device against known answers\n"
    "  fragkit COMMAND --help           List a command's options, with examples\n"
    "  fragkit --version\n"
    "\n"
    "Exit status: 0, 1 for a failure, 2 for wrong usage.\n"
    "\n"
    "Examples, from the root of the source tree:\n"
    "  $ echo 'float process() { return A() * A(); }' | fragkit run - --in A='[1,2,3]'\n"
    "  $ fragkit run samples/kernels/matmul.glsl --in A='[[1,2],[3,4]]' --in B='[[5],[6]]'\n"
    "  $ fragkit gen samples/kernels/matmul.glsl --in A=64,32 --in B=32,16 --target es100\n"
    "  $ fragkit op Clip --in '[-1,0.5,2]' --in 0 --in 1\n"
    "  $ fragkit info\n";

#define CACHE_OPTION                                                                  \
    "  --cache DIR          Keep compiled programs in DIR, or with off nowhere. By\n" \
    "                       default FRAGKIT_CACHE, or else the user's cache folder\n"

static const char RUN_USAGE[] =
    "Usage: fragkit run KERNEL [OPTION]...\n"
    "\n"
    "Runs a kernel, and prints its outputs or saves them. KERNEL is a GLSL file, or -\n"
    "for standard input.\n"
    "\n"
    "  --in NAME=FILE       An input: a .npy file, a PNG or JPEG ([H,W,C], 0 to 1), or\n"
    "                       a literal such as 3, [[1,2],[3,4.5]], [1,2]:int32 or\n"
    "                       zeros:480,640\n"
    "  --shape D,D,...      The outputs' shape; \"\" is a scalar. By default the kernel's\n"
    "                       @shape, or else the inputs' broadcast shape\n"
    "  --set NAME=V[,V...]  A uniform's value: numbers, true or false; matrices go\n"
    "                       column by column\n"
    "  --out [NAME=]FILE    Save an output as .npy or .png; - is .npy on standard output.\n"
    "                       A name with %d or %04d is saved at every step, numbered from 0\n"
    "  --steps N            Run N times, with the tensors staying on the GPU. The uniforms\n"
    "                       STEP, iFrame and iTime count from 0, at 60 steps a second\n"
    "  --every K            Save the numbered names only after every Kth step\n"
    "  --feed OUT=IN        Between steps, make an output the input IN. A lone output\n"
    "                       is named out\n"
    "  --adapter N          Use the EGL device N, counted from 1\n" CACHE_OPTION
    "  --stats              Count compiles, draws, textures and cache hits, on stderr\n";

static const char RUN_EXAMPLES[] =
    "  $ fragkit run samples/kernels/axpy.glsl --in A='[[1,2],[3,4]]' --in B=-3 --set alpha=2\n"
    "  $ fragkit run samples/kernels/mandelbrot.glsl --set centre=-0.6,0 --set width=3.4 \\\n"
    "      --shape 120,180,3 --out set.png\n"
    "  $ fragkit run samples/kernels/blur.glsl --in A=set.png -D RADIUS=1 --out soft.png\n"
    "  $ fragkit run samples/kernels/gray-scott-seed.glsl --shape 96,96 \\\n"
    "      --out U=u.npy --out V=v.npy\n"
    "  $ fragkit run samples/kernels/gray-scott.glsl --in U=u.npy --in V=v.npy \\\n"
    "      --set feed=0.037 --set kill=0.06 --steps 500 --feed U2=U --feed V2=V \\\n"
    "      --out V2=grown.png\n"
    "  $ echo 'uniform int STEP; float process(int i[1]) { return A() + random(i[0], STEP); }' "
    "|\\\n"
    "      fragkit run - --in A=zeros:8 --feed out=A --steps 30 --every 10 --out sum%02d.npy\n";

static const char GEN_USAGE[] =
    "Usage: fragkit gen KERNEL [OPTION]...\n"
    "\n"
    "Prints the fragment shader for a kernel, with no need of GL. KERNEL is a GLSL\n"
    "file, or - for standard input. SPEC is D,D,...[:int32][:LAYOUT][:STORAGE][:WxH],\n"
    "where no sizes mean a scalar and WxH is the size of the texture.\n"
    "\n"
    "  --in NAME=SPEC       An input; add :external for a samplerExternalOES\n"
    "  --shape SPEC         The outputs. By default their shape is the kernel's @shape,\n"
    "                       or else the inputs' broadcast shape\n"
    "  --minify             Shorten names outside the interface, and drop all else that\n"
    "                       a driver does not need\n"
    "  --uniform-sizes      Take sizes from a uniform, so that one program serves many\n"
    "                       shapes; --reflect gives its values for this one\n"
    "  --reflect            Print JSON, with all that another runtime needs\n"
    "  --dump-after PASS    Print the shader as it stands after that pass; all prints it\n"
    "                       after each that changes it, and another name lists them\n";

static const char GEN_EXAMPLES[] =
    "  $ fragkit gen samples/kernels/axpy.glsl --in A=480,640 --in B=640\n"
    "  $ fragkit gen samples/kernels/axpy.glsl --in A=480,640 --in B=640 --minify\n"
    "  $ fragkit gen samples/kernels/axpy.glsl --in A=480,640 --in B=640 --dump-after all\n"
    "  $ fragkit gen samples/kernels/matmul.glsl --in A=8,5:packed --in B=5,3:f16 --reflect\n"
    "  $ fragkit gen samples/kernels/blur.glsl --in A=480,640,4 --target es100 \\\n"
    "      --layout image --storage unorm8\n";

static const char KERNEL_OPTIONS[] =
    "\n"
    "  -D NAME[=VALUE]      Define a macro; the value is 1 by default\n"
    "  -I DIR               Look for includes in DIR too\n"
    "  --lib FILE           Add a library of routines; a later one wins\n"
    "  --safe               Give defined results where GLSL has none\n"
    "  --check              Look for faults before each run, and for clamped indices too\n";

#define RENDERER_OPTION                                                                  \
    "  --renderer NAME      Plan for this device: a row of traits, such as mali, or a\n" \
    "                       GL_RENDERER string\n"

#define DEVICE_OPTIONS                               \
    "  --target TARGET      es100, es300 or gl330\n" \
    "  --adapter N          Use the EGL device N, counted from 1\n" RENDERER_OPTION

static const char TENSOR_OPTIONS[] =
    "  --unchecked          Look for no faults, and leave arithmetic to the driver\n"
    "  --target TARGET      es100, es300 or gl330\n"
    "  --layout LAYOUT      auto, unpacked, packed, packed4 or image\n"
    "  --storage STORAGE    auto, f32, f16, f32-in-rgba8, unorm8, u8 or i8\n" RENDERER_OPTION;

static const char OP_USAGE[] =
    "Usage: fragkit op TYPE [OPTION]...\n"
    "\n"
    "Runs one ONNX operator, and prints its first output or saves its outputs.\n"
    "\n"
    "  --in FILE            The next input, in ONNX's order: a .npy, PNG or JPEG file,\n"
    "                       or a literal such as 3, [[1,2],[3,4]] or zeros:2,3.\n"
    "                       \"\" leaves one out\n"
    "  --attr NAME=V[,V...] An attribute: numbers, a text, or nothing for an empty list.\n"
    "                       The value of Constant and ConstantOfShape is a FILE\n"
    "  --opset N            The version of ONNX's operator set. By default 17,\n"
    "                       or the operator's first if that is later\n"
    "  --out FILE           Save the next output as .npy or .png; - is standard output\n"
    "  --plan               List the passes, on standard error\n"
    "  --adapter N          Use the EGL device N, counted from 1\n" CACHE_OPTION;

static const char OP_EXAMPLES[] =
    "  $ fragkit op LeakyRelu --in '[-10,10]' --attr alpha=0.1 --out y.npy\n"
    "  $ fragkit op Clip --in y.npy --in '' --in 6\n"
    "  $ fragkit op Gather --in '[10,20,30]' --in '[2,0]'\n"
    "  $ fragkit op Pad --in '[1,2,3]' --in '[2,2]' --attr mode=wrap\n"
    "  $ fragkit op Softmax --in '[[1,2],[3,4]]' --attr axis=0 --opset 13 --plan\n";

static const char MODEL_USAGE[] =
    "Usage: fragkit model MODEL.onnx [FILE]... [OPTION]...\n"
    "       fragkit model --test DIR... [OPTION]...\n"
    "\n"
    "Runs an ONNX model, and prints its outputs or saves them. A FILE holds a tensor:\n"
    ".npy, a picture, or .pb for a TensorProto.\n"
    "\n"
    "  --in [NAME=]FILE     An input, or a literal such as 16000 or zeros:2,1,128.\n"
    "                       Those without names take the model's order\n"
    "  --out [NAME=]FILE    Save an output; likewise. A .pb file keeps its type, and a\n"
    "                       .npy file has float32 or int32\n"
    "  --info               List the inputs, the outputs and all that is unsupported;\n"
    "                       needs no GL\n"
    "  --plan               Print the passes\n"
    "  --shaders            Print the passes with their shaders\n"
    "  --time               Print the passes with their times, and those of the whole\n"
    "  --no-fusion          Give every kernel a draw of its own\n"
    "  --loop-steps N       The most iterations of its loops in a run; 20000 by default\n"
    "  --test               Run folders in the layout of ONNX's tests, or folders of them.\n"
    "                       A refused model is skipped; only a wrong answer fails\n"
    "  --filter TEXT        Run only the tests whose names hold TEXT\n"
    "  --feed OUT=IN        In each data set after the first, take the input IN from the\n"
    "                       output OUT of the one before\n"
    "  --tolerance X        Let a float be off by X times its output's largest magnitude,\n"
    "                       instead of by ONNX's tolerance\n"
    "  --adapter N          Use the EGL device N, counted from 1\n" CACHE_OPTION;

static const char EMBED_USAGE[] =
    "Usage: fragkit embed DIR -o FILE.c [OPTION]...\n"
    "\n"
    "Expands the variants and includes of the shaders in DIR, and writes a constant\n"
    "for each and a table to look them up in. Shaders end in .glsl, .vert, .frag,\n"
    ".comp, .geom, .tesc, .tese, .wgsl or .cl.\n"
    "A file that would not change is left untouched.\n"
    "\n"
    "  -o FILE.c            The C or C++ file. The header is FILE.h\n"
    "  --prefix NAME        What every C name starts with; by default FILE's own name\n"
    "  --guard SUFFIX=CONDITION\n"
    "                       Put the shaders whose names end so under #if CONDITION\n"
    "  --minify             Drop comments and needless white space\n"
    "  --dump DIR           Also write each shader, as embedded, to DIR/NAME.EXT\n"
    "  --depfile FILE       Write a Make rule that lists every file read\n";

static const char EMBED_EXAMPLES[] =
    "  $ fragkit embed samples/embed/shaders -o shaders.c --dump expanded\n"
    "  $ fragkit embed samples/embed/shaders -o shaders.c --prefix app --minify \\\n"
    "      --guard _buf='!defined(NO_BUFFERS)' --depfile shaders.d\n";

static const char INFO_USAGE[] =
    "Usage: fragkit info [OPTION]...\n"
    "\n"
    "Describes the device that 'fragkit run' uses, what it can store, and its limits.\n"
    "\n" DEVICE_OPTIONS;

static const char INFO_EXAMPLES[] = "  $ fragkit info\n"
                                    "  $ fragkit info --target gl330\n";

static const char SELFTEST_USAGE[] =
    "Usage: fragkit selftest [OPTION]...\n"
    "\n"
    "Checks the device against answers that the CPU computes, times a few workloads,\n"
    "and prints a report to paste. The exit status is 1 if an answer was wrong, or if\n"
    "a check was refused or left out for time.\n"
    "\n"
    "  --seconds N          The time to end within; 60 by default\n"
    "  --only GROUP         Run one group of checks: addressing, storage, integers,\n"
    "                       floats, control, faults, operators or speed\n" DEVICE_OPTIONS;

static const char SELFTEST_EXAMPLES[] =
    "  $ fragkit selftest --only integers > report.txt\n"
    "  $ fragkit selftest --only floats --target es100 --seconds 300\n";

static void print_operators(void)
{
    enum { LINE_WIDTH = 80 };
    fputs("\nOperators:", stdout);
    fk_op_info info;
    for (size_t i = 0, column = LINE_WIDTH; fk_op_get_info(i, &info); i++) {
        if (column + strlen(info.type) >= LINE_WIDTH)
            column = (size_t)printf("\n ") - 1;
        column += (size_t)printf(" %s", info.type);
    }
    putchar('\n');
}

void print_help(Command command)
{
    static const char heading[] = "\nExamples, from the root of the source tree:\n";
    switch (command) {
    case NO_COMMAND: fputs(OVERVIEW, stdout); break;
    case RUN:
        printf("%s%s%s%s%s", RUN_USAGE, KERNEL_OPTIONS, TENSOR_OPTIONS, heading, RUN_EXAMPLES);
        break;
    case GEN:
        printf("%s%s%s%s%s", GEN_USAGE, KERNEL_OPTIONS, TENSOR_OPTIONS, heading, GEN_EXAMPLES);
        break;
    case OP:
        printf("%s%s", OP_USAGE, TENSOR_OPTIONS);
        print_operators();
        printf("\nExamples:\n%s", OP_EXAMPLES);
        break;
    case MODEL: printf("%s%s", MODEL_USAGE, TENSOR_OPTIONS); break;
    case EMBED: printf("%s%s%s", EMBED_USAGE, heading, EMBED_EXAMPLES); break;
    case INFO: printf("%s\nExamples:\n%s", INFO_USAGE, INFO_EXAMPLES); break;
    case SELFTEST: printf("%s\nExamples:\n%s", SELFTEST_USAGE, SELFTEST_EXAMPLES); break;
    }
}
