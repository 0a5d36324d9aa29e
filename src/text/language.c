/* Language tags, for HarfBuzz and for fontconfig. */
#include "text/language.h"

#include "base/macros.h"
#include "text/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* HarfBuzz never forgets a language, so only this many are made. */
#define MAX_LANGUAGES 512
#define MAX_TAG 35

static Map languages;

static hb_language_t intern(const char *tag)
{
    size_t length = tag ? strspn(tag, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") : 0;
    if (length < 2 || length > MAX_TAG)
        return NULL;
    uint64_t key = store_hash(tag, length, 0);
    hb_language_t language = store_find(&languages, key);
    if (!language && languages.count < MAX_LANGUAGES && (language = hb_language_from_string(tag, (int)length)))
        store_insert(&languages, key, (void *)language);
    return language;
}

/* From the environment, as a program need not have called setlocale. */
static hb_language_t process_language(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    static hb_language_t language;
    if (language)
        return language;
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && (!name || !*name); i++)
        name = getenv(variables[i]);
    language = name && strcmp(name, "POSIX") != 0 ? intern(name) : NULL;
    return language = language ? language : hb_language_from_string("en", -1);
}

hb_language_t language_find(const char *tag)
{
    hb_language_t language = intern(tag);
    return language ? language : process_language();
}

void language_to_fontconfig(hb_language_t language, char name[16])
{
    const char *tag = language ? hb_language_to_string(language) : "en", *region = "";
    int length = (int)strcspn(tag, "-");
    /* It tells the forms of Chinese by region alone. */
    if (length == 2 && !strncmp(tag, "zh", 2))
        region = strstr(tag, "-hans")                         ? "-cn"
                 : strstr(tag, "-hk") || strstr(tag, "-mo")   ? "-hk"
                 : strstr(tag, "-hant") || strstr(tag, "-tw") ? "-tw"
                                                              : "-cn";
    snprintf(name, 16, "%.*s%s", MIN(length, 8), tag, region);
}

hb_language_t language_for_han(hb_language_t language, const uint32_t *line, size_t count)
{
    char name[16];
    language_to_fontconfig(language, name);
    if (!strcmp(name, "ja") || !strcmp(name, "ko") || !strncmp(name, "zh-", 3))
        return language;
    for (size_t i = 0; i < count; i++) {
        hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), line[i]);
        if (script == HB_SCRIPT_HIRAGANA || script == HB_SCRIPT_KATAKANA || script == HB_SCRIPT_HANGUL)
            return hb_language_from_string(script == HB_SCRIPT_HANGUL ? "ko" : "ja", -1);
    }
    return language;
}
