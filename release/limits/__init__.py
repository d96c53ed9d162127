"""Tries each limit of `docs/limits.md` under a cap on memory and CPU time.

Run it on Linux as `python3 release/limits [WORD…]`, with `karst` on the PATH. Each row of that page needs a
case in one of the modules that `catalog` lists, or a reason in `untried`.
"""
