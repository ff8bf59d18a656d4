// What no driver or file system at hand can show: other vendors' logs, and blindness to case.
#include "base/file.h"
#include "glsl/glsl.h"

#include <setjmp.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

static int read_part(void *user, const char *path, const char **text, size_t *size) {
    (void)user, (void)path;
    *text = "// a comment\r\n\r\nfloat part() {\r\n    return   wobble;\r\n}\r\n";
    *size = strlen(*text);
    return 0;
}

static void each_vendors_log_gives_the_same_place(void **state) {
    (void)state;
    static const char *const logs[][2] = {
        {"0:", "(9): error: `wobble' undeclared\n0:1(1): warning: something else\n"},
        {"0(", ") : error C1008: undefined variable \"wobble\"\n"},
        {"Fragment shader failed to compile with the following errors:\nERROR: 0:",
         ": error(#143) Undeclared identifier: wobble\nERROR: error(#273) 1 compilation errors.  "
         "No code generated\n"},
        {"ERROR: 0:", ": 'wobble' : undeclared identifier \r\nERROR: 1 compilation errors.  No "
                      "code generated.\r\n"},
        {"ERROR: 0:", ": Use of undeclared identifier 'wobble'\n"},
    };
    slope_source_desc desc = {"main.frag", "\n#include \"part.glsl\"\nvoid main() {}",
                              .read = read_part};
    slope_source *source = glsl_build(&desc, 330, NULL);
    const char *text = slope_source_text(source);
    int line = place_at("", text, strstr(text, "wobble") - text).line;
    for (int i = 0; i < COUNT(logs); i++) {
        char log[400];
        struct journal journal = {0};
        slope_sink sink = journal_sink(&journal);
        snprintf(log, sizeof log, "%s%d%s", logs[i][0], line, logs[i][1]);
        glsl_report_log(source, log, &sink);
        assert_int_equal(journal.entries.count, 1);
        assert_string_equal(journal.entries.items->file, "part.glsl");
        assert_int_equal(journal.entries.items->line, 4);
        assert_int_equal(journal.entries.items->column, 14);
        assert_non_null(strstr(journal.entries.items->message, "wobble"));
        journal_free(&journal);
    }
    slope_source_release(source);
}

static void a_log_in_no_known_form_is_passed_on(void **state) {
    (void)state;
    slope_source *source = glsl_build(&(slope_source_desc){.text = "void main() {}"}, 330, NULL);
    struct journal journal = {0};
    slope_sink sink = journal_sink(&journal);
    glsl_report_log(source, "error: \nout of cheese", &sink);
    assert_int_equal(journal.errors, 1);
    assert_non_null(strstr(journal.entries.items->message, "out of cheese"));
    journal_free(&journal);
    slope_source_release(source);
}

static void the_true_case_of_a_path_is_found(void **state) {
    (void)state;
    struct arena arena = {0};
    assert_int_equal(path_make_folders("Art"), 0);
    assert_int_equal(file_replace("Art/Noise.PNG", "", 0), 0);
    assert_string_equal(path_true_case(&arena, "art/noise.png"), "Art/Noise.PNG");
    assert_null(path_true_case(&arena, "Art/Noise.PNG"));
    assert_null(path_true_case(&arena, "art/other.png"));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_vendors_log_gives_the_same_place),
        cmocka_unit_test(a_log_in_no_known_form_is_passed_on),
        cmocka_unit_test(the_true_case_of_a_path_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
