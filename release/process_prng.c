/* Wine 8 lacks bcryptprimitives.dll, which Rust's library takes random bytes from. Windows 10 has it. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
