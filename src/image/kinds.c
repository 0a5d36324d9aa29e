/* The signatures of image files, and of what gets mistaken for them. */
#include "image/kinds.h"

#include "base/error.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* How far into a text its first element is looked for: past a declaration, a doctype and a licence. */
#define TEXT_SEARCHED 4096

#define TGA_FOOTER "TRUEVISION-XFILE."

typedef struct {
    size_t offset;
    const char *bytes;
    size_t size;
} Magic;

// clang-format off
#define MAGIC(offset, bytes) {(offset), (bytes), sizeof(bytes) - 1}
// clang-format on

static const struct {
    Magic magic;
    FileKind kind;
} readable[] = {
    {MAGIC(0, "\x89PNG"), {"PNG", "png", decode_png}}, {MAGIC(0, "\xff\xd8\xff"), {"JPEG", "jpeg", decode_jpeg}},
    {MAGIC(0, "ATF"), {"ATF", "atf", NULL}},           {MAGIC(0, "GIF8"), {"GIF", "gif", decode_gif}},
    {MAGIC(0, "BM"), {"BMP", "bmp", decode_bmp}},      {MAGIC(8, "WEBP"), {"WebP", "webp", decode_webp}},
};

static const struct {
    Magic magic;
    const char *name;
} foreign[] = {
    {MAGIC(0, "II*\0"), "TIFF"},         {MAGIC(0, "MM\0*"), "TIFF"},
    {MAGIC(0, "II+\0"), "TIFF"},         {MAGIC(0, "MM\0+"), "TIFF"},
    {MAGIC(0, "\xff\x0a"), "JPEG XL"},   {MAGIC(4, "JXL \r\n"), "JPEG XL"},
    {MAGIC(4, "jP  \r\n"), "JPEG 2000"}, {MAGIC(0, "\xff\x4f\xff\x51"), "JPEG 2000"},
    {MAGIC(0, "II\xbc"), "JPEG XR"},     {MAGIC(0, "\0\0\1\0"), "ICO"},
    {MAGIC(0, "8BPS"), "PSD"},           {MAGIC(0, "%PDF"), "PDF"},
    {MAGIC(0, "DDS "), "DDS"},           {MAGIC(0, "\xabKTX"), "KTX"},
    {MAGIC(0, "qoif"), "QOI"},           {MAGIC(0, "v/1\1"), "OpenEXR"},
};

static const struct {
    Magic magic;
    const char *message;
} mistakes[] = {
    {MAGIC(0, "version https://git-lfs"), "this is a Git LFS pointer, not the image; fetch that with 'git lfs pull'"},
    {MAGIC(0, "\x89RLM"), "this is a Relume picture, not an image; load it with CkPicture.deserialize"},
    {MAGIC(1, "PNG"), "the PNG file is damaged: its signature is wrong, as after a transfer in text mode"},
    {MAGIC(4, "\r\n\x1a\n"), "the PNG file is damaged: its signature is wrong"},
};

static bool matches(const RelumeBytes *file, Magic magic)
{
    return file->size >= magic.offset + magic.size && memcmp(file->data + magic.offset, magic.bytes, magic.size) == 0;
}

/* Any of the brands in the first box may be the telling one. AVIF files have those of HEIF too. */
static const char *name_by_brand(const RelumeBytes *file)
{
    if (!matches(file, (Magic)MAGIC(4, "ftyp")))
        return NULL;
    const char *name = NULL;
    for (size_t at = 8; at == 8 || at < file->data[3]; at += 4) {
        if (matches(file, (Magic)MAGIC(at, "avi")))
            return "AVIF";
        if (matches(file, (Magic)MAGIC(at, "hei")) || matches(file, (Magic)MAGIC(at, "hev")) ||
            matches(file, (Magic)MAGIC(at, "mif1")))
            name = "HEIC";
    }
    return name;
}

typedef enum { NO_MARKUP, SVG, HTML } Markup;

static Markup find_markup(const RelumeBytes *file)
{
    /* Keeping only visible ASCII drops a byte order mark, and reads UTF-16 too. */
    char text[TEXT_SEARCHED + 1];
    size_t length = 0;
    for (size_t i = 0; i < MIN(file->size, TEXT_SEARCHED); i++)
        if (file->data[i] > ' ' && file->data[i] < 0x7f)
            text[length++] = (char)file->data[i];
    text[length] = 0;
    for (const char *tag = text[0] == '<' ? text : NULL; tag; tag = strchr(tag + 1, '<')) {
        const char *name = tag + (strncasecmp(tag, "<!doctype", 9) == 0 ? 9 : 1);
        if (strncasecmp(name, "svg", 3) == 0)
            return SVG;
        if (strncasecmp(name, "html", 4) == 0)
            return HTML;
    }
    return NO_MARKUP;
}

static RelumeStatus refuse(const RelumeBytes *file, bool wants_atf, RelumeError *error)
{
    Markup markup = find_markup(file);
    const char *name = markup == SVG ? "SVG" : name_by_brand(file);
    for (size_t i = 0; i < COUNT_OF(foreign) && !name; i++)
        if (matches(file, foreign[i].magic))
            name = foreign[i].name;
    if (!name && file->size > 2 && file->data[0] == 'P' && file->data[1] >= '1' && file->data[1] <= '7' &&
        isspace(file->data[2]))
        name = "Netpbm";
    if (!name && file->size >= sizeof TGA_FOOTER &&
        matches(file, (Magic)MAGIC(file->size - sizeof TGA_FOOTER, TGA_FOOTER)))
        name = "TGA";
    if (name)
        return FAIL(error, RELUME_ERR_UNSUPPORTED, "Relume does not read %s files; convert it to PNG, JPEG or WebP",
                    name);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (matches(file, mistakes[i].magic))
            return FAIL(error, RELUME_ERR_BAD_DATA, "%s", mistakes[i].message);
    return FAIL(error, RELUME_ERR_BAD_DATA, "%s",
                !file->size      ? "the file is empty"
                : markup == HTML ? "this is an HTML page, not an image; a download may have saved the page instead"
                : wants_atf      ? "this is not an ATF file"
                                 : "this is not a PNG, JPEG, WebP, GIF, BMP or ATF file");
}

RelumeStatus kind_of_file(const RelumeBytes *file, bool wants_atf, const FileKind **kind, RelumeError *error)
{
    for (size_t i = 0; i < COUNT_OF(readable); i++) {
        if (!matches(file, readable[i].magic))
            continue;
        *kind = &readable[i].kind;
        if (wants_atf && (*kind)->decode)
            return FAIL(error, RELUME_ERR_BAD_DATA, "this is a %s file, not ATF; load it with fromBitmap",
                        (*kind)->name);
        return RELUME_OK;
    }
    return refuse(file, wants_atf, error);
}
