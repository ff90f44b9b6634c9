/* Prints fk_op_get_info's table, with tabs between the fields, for table.py. */
#include <stdio.h>

#include <fragkit/graph.h>

int main(void)
{
    fk_op_info info;
    for (size_t i = 0; fk_op_get_info(i, &info); i++)
        printf("%s\t%d\t%d\t%u\t%s\n", info.type, info.first_opset, info.last_opset,
               info.constant_inputs, info.note ? info.note : "");
    return 0;
}
