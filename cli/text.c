/* Writing strings that may hold any bytes. */
#include "text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define INVALID UINT32_MAX

/* Gives the length of the first character, which is 1 for an INVALID one. */
static int read_character(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*text;
    *code = lead < 0x80 ? lead : INVALID;
    if (lead < 0xc0 || lead >= 0xf8)
        return 1;
    int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t value = lead & 0x7f >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | (text[i] & 0x3f);
    }
    if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 1;
    *code = value;
    return length;
}

/* With the characters that break a line or reorder what follows them. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void text_write(FILE *stream, const char *text)
{
    while (*text) {
        uint32_t code;
        for (int left = read_character(text, &code); left; left--)
            fprintf(stream, code == INVALID || is_control(code) ? "\\x%02x" : "%c", (uint8_t)*text++);
    }
}

void text_write_json(FILE *stream, const char *text)
{
    fputc('"', stream);
    while (*text) {
        uint32_t code;
        int length = read_character(text, &code);
        if (code == INVALID || is_control(code))
            fprintf(stream, "\\u%04x", code == INVALID ? 0xfffd : code);
        else
            fprintf(stream, "%s%.*s", code == '"' || code == '\\' ? "\\" : "", length, text);
        text += length;
    }
    fputc('"', stream);
}

const char *text_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
