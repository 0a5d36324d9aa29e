/* Has Relume linked in, and an stb_image of its own that reads nothing. Prints what the file on its input is. */
#include <relume/relume.h>

#include <stdio.h>

void *stbi_load_from_memory(void);

void *stbi_load_from_memory(void)
{
    return NULL;
}

int main(void)
{
    static char file[1 << 16];
    RelumeImageInfo info;
    RelumeError error;
    size_t size = fread(file, 1, sizeof file, stdin);
    puts(relume_image_describe(file, size, &info, &error) ? error.message : info.format);
}
