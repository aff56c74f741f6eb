#include <criterion/criterion.h>

#include "health/run.h"

Test(run_source, reads_back_and_an_unknown_one_is_not_taken_for_treaty)
{
    for (RunSource source = SOURCE_TREATY; source <= SOURCE_WATCH; source++)
        cr_expect_eq(run_source_named(str_from(run_source_name(source))), source);
    cr_expect_eq(run_source_named(STR("soda")), SOURCE_WATCH);
    cr_expect_eq(run_source_named((Str){0}), SOURCE_WATCH);
}
