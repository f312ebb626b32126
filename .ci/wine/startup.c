/* The part of Microsoft's C runtime that a Rust program links statically. */
#include <windows.h>

int main(int, char **);

/* Rust asks Windows itself for the arguments. */
void mainCRTStartup(void) { exit(main(0, NULL)); }

/* The linker sorts sections by what follows `$`, so these enclose the program's thread-local
   data, and its callbacks for a thread's end. */
#define SECTION(name) __attribute__((section(name), used))
SECTION(".tls") static char data_start;
SECTION(".tls$ZZZ") static char data_end;
SECTION(".CRT$XLA") static const PIMAGE_TLS_CALLBACK before_callbacks = NULL;
SECTION(".CRT$XLZ") static const PIMAGE_TLS_CALLBACK after_callbacks = NULL;

ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&data_start,
    .EndAddressOfRawData = (ULONG_PTR)&data_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)&before_callbacks + sizeof before_callbacks,
};

/* Code with floats names the first, and a panic the second. Neither is read. */
int _fltused;
void *type_info_methods __asm__("\"??_7type_info@@6B@\"");
