// The JSON Schema of a deck, written from the tables of keys.
#include "deck/reader.h"

#include <string.h>

static void add_with_quotes(struct text *out, const char *fragment) {
    for (; *fragment; fragment++)
        text_append(out, *fragment == '\'' ? "\"" : fragment, 1);
}

static void write_choices(struct text *out, const char *choices) {
    text_add(out, "\"enum\": [");
    for (const char *rest = choices; *rest; rest += strspn(rest, " ")) {
        int length = (int)word_length(rest);
        text_format(out, "%s\"%.*s\"", rest == choices ? "" : ", ", length, rest);
        rest += length;
    }
    text_add(out, "]");
}

static void write_key(struct text *out, const struct key *key) {
    read_function *read = key->type->read;
    text_format(out, "\"%s\": {\"description\": ", key->name);
    json_quote(out, key->help);
    text_add(out, ", ");
    if (read == read_flags) {
        text_add(out, "\"anyOf\": [{");
        write_choices(out, key->choices);
        text_add(out, "}, {\"type\": \"array\", \"items\": {");
        write_choices(out, key->choices);
        text_add(out, "}}]");
    } else if (read == read_choice) {
        write_choices(out, key->choices);
    } else {
        add_with_quotes(out, key->type->schema);
    }
    if (read == read_number || read == read_integer)
        text_format(out, ", \"minimum\": %.10g, \"maximum\": %.10g", key->min, key->max);
    if (key->fallback)
        text_format(out, ", \"default\": %s", key->fallback);
    text_add(out, "}");
}

static void write_object(struct text *out, const struct object *object, int indent) {
    const struct key *keys = object->keys;
    text_format(out, "%*s\"type\": \"object\", \"additionalProperties\": false,\n", indent, "");
    for (const struct key *key = keys; key->name; key++)
        if (key->required && !key->only_for)
            text_format(out, "%*s\"required\": [\"%s\"],\n", indent, "", key->name);
    if (keys->chooses)
        text_format(out, "%*s\"oneOf\": [", indent, "");
    for (const struct key *key = keys; key->chooses; key++)
        text_format(out, "{\"required\": [\"%s\"]}%s", key->name, key[1].chooses ? ", " : "],\n");
    text_format(out, "%*s\"properties\": {\n", indent, "");
    for (const struct key *key = keys; key->name; key++) {
        text_format(out, "%*s", indent + 2, "");
        write_key(out, key);
        text_add(out, key[1].name ? ",\n" : "\n");
    }
    text_format(out, "%*s}", indent, "");
}

void deck_write_schema(struct text *out) {
    const struct object *const parts[] = {&pass_object,        &texture_object, &buffer_object,
                                          &uniform_object,     &slide_object,   &entry_object,
                                          &expectation_object, &event_object};
    text_add(
        out,
        "{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
        "  \"title\": \"slope deck\", \"allowComments\": true, \"allowTrailingCommas\": true,\n");
    write_object(out, &deck_object, 2);
    text_add(out, ",\n  \"definitions\": {\n");
    for (int i = 0; i < COUNT(parts); i++) {
        text_format(out, "    \"%s\": {\n", parts[i]->name);
        write_object(out, parts[i], 6);
        text_format(out, "\n    }%s\n", i + 1 < COUNT(parts) ? "," : "");
    }
    text_add(out, "  }\n}\n");
}
