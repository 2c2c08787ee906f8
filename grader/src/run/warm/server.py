# Runs as `python -c`, with a script as its argument. mod.rs describes the protocol.
import sys

del sys.path[0]
at_start = set(sys.modules)

import os

GATE, CHANNEL = os.dup(0), os.dup(1)
CLONE, PRCTL = map(int, os.environ.pop("COUNTERCASE_SERVE").split())
LANDLOCK_RESTRICT_SELF, PR_SET_PDEATHSIG, PR_GET_TID_ADDRESS, SIGKILL = 446, 1, 40, 9
# CLONE_PARENT, CLONE_CHILD_SETTID, CLONE_CHILD_CLEARTID and SIGCHLD.
CLONE_FLAGS = 0x8000 | 0x1000000 | 0x200000 | 17
# Loading these has no effect that a program could tell from loading them itself.
PRELOADED = """abc argparse array bisect cmath collections contextlib copy dataclasses datetime decimal
    enum fractions functools heapq io itertools json math numbers operator pathlib queue random re
    resource statistics string struct textwrap threading time traceback types typing""".split()

script = sys.argv[1]
folder = os.path.dirname(os.path.realpath(script))
with open(script, "rb") as source:
    code = compile(source.read(), script, "exec", dont_inherit=True)


def names_in(code):
    inner = (names_in(constant) for constant in code.co_consts if hasattr(constant, "co_names"))
    return set(code.co_names).union(*inner)


own_modules = {name.partition(".")[0] for name in os.listdir(folder) if name.endswith(".py")}
own_modules.update(it for it in os.listdir(folder) if os.path.isfile(f"{folder}/{it}/__init__.py"))
for name in names_in(code).intersection(PRELOADED) - own_modules:
    __import__(name)
hidden = own_modules.intersection(sys.modules) - at_start - {"os"}
if hidden:
    sys.exit("its folder has a module named " + min(hidden))
for_script = set(sys.modules)

import _io, _socket, _struct, _thread, atexit, ctypes, gc, resource

for name in set(sys.modules) - for_script:
    del sys.modules[name]
sys.path.insert(0, folder)

syscall = ctypes.CDLL(None).syscall
syscall.argtypes, syscall.restype = [ctypes.c_long] * 6, ctypes.c_long
thread = ctypes.c_long()
syscall(PRCTL, PR_GET_TID_ADDRESS, ctypes.addressof(thread), 0, 0, 0)
thread = thread.value
if not thread or ctypes.c_int.from_address(thread).value != os.getpid():
    sys.exit("the kernel or the C library lacks a feature")
reseed = getattr(sys.modules.get("random"), "seed", None)
limits, numbers = _struct.Struct("4q"), _struct.Struct("i")
can_skip_shutdown = hasattr(gc, "freeze") and hasattr(atexit, "_ncallbacks")
modules, exit_handlers = len(sys.modules), can_skip_shutdown and atexit._ncallbacks()


def take_request(channel):
    syscall(PRCTL, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    channel.send(numbers.pack(os.getpid()))
    request, ((_, _, files),), _, _ = channel.recvmsg(limits.size + 16 * 1024, 64)
    cpu_soft, cpu_hard, file_soft, file_hard = limits.unpack_from(request)
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_soft, cpu_hard))
    resource.setrlimit(resource.RLIMIT_FSIZE, (file_soft, file_hard))
    for number, (file,) in enumerate(numbers.iter_unpack(files)):
        if number < 3:
            os.dup2(file, number)
        elif syscall(LANDLOCK_RESTRICT_SELF, file, 0, 0, 0, 0) < 0:
            os._exit(127)
        os.close(file)
    channel.close()
    sys.argv = os.fsdecode(request[limits.size : -1]).split("\0")
    if reseed:
        reseed()


def needs_shutdown():
    """Whether the interpreter has more to do at its end than to flush the standard streams."""
    if _thread._count() or atexit._ncallbacks() != exit_handlers or len(sys.modules) != modules:
        return True
    objects = gc.get_objects()
    finalised = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    finalised -= {_io.BufferedReader, _io.FileIO, _io.BytesIO, _io.StringIO}
    if finalised == {_io.TextIOWrapper}:
        return any(type(it) is _io.TextIOWrapper and it.writable() for it in objects)
    return bool(finalised)


def leave(status):
    """A full shutdown would copy nearly every page, and take longer than all the rest."""
    try:
        if can_skip_shutdown and type(status) is int and not needs_shutdown():
            for stream in sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__:
                stream.flush()
            os._exit(status & 255)
    except Exception:
        pass  # The shutdown meets the same fault, and reports it as usual.
    if can_skip_shutdown:
        gc.unfreeze()
    sys.exit(status)


def renew_streams():
    """On a file, since a stream remembers whether it can seek."""
    null = os.open(os.devnull, os.O_RDWR)
    for number, name, mode in (0, "stdin", "r"), (1, "stdout", "w"):
        os.dup2(null, number)
        old = getattr(sys, name)
        buffering = 0 if mode == "w" and old.write_through else -1
        buffer = open(number, mode + "b", buffering, closefd=False)
        getattr(buffer, "raw", buffer).name = "<%s>" % name
        new = _io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", False, old.write_through)
        new.mode = mode
        setattr(sys, name, new)
        setattr(sys, "__%s__" % name, new)
    os.close(null)


def rehearse():
    """Goes through a run, so that what the interpreter sets up on first use is not redone in each."""
    near, far = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
    reading, writing = os.pipe()
    os.write(writing, b"1 2\n")
    unchanged = resource.getrlimit(resource.RLIMIT_CPU) + resource.getrlimit(resource.RLIMIT_FSIZE)
    files = b"".join(map(numbers.pack, (reading, 1, 2)))
    near.sendmsg([limits.pack(*unchanged) + b"a\0"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, files)])
    take_request(far)
    exec("print(*map(int, input().split()), flush=True)", {})
    needs_shutdown()
    near.close()
    os.close(reading)
    os.close(writing)


def room_to_recurse():
    try:
        return room_to_recurse() + 1
    except RecursionError:
        return 0


renew_streams()
if can_skip_shutdown:
    gc.freeze()
    for _ in range(10):
        rehearse()
    renew_streams()

# The script runs a little deeper in the stack than it would alone, and gets that room back.
room = room_to_recurse()
exec("room -= room_to_recurse()")
get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
sys.getrecursionlimit = lambda: get_limit() - room
sys.setrecursionlimit = lambda limit: set_limit(limit + room if limit < 2**31 - room else limit)
set_limit(get_limit() + room)

own_main, main = sys.modules["__main__"], type(sys)("__main__")
main.__dict__.update(__file__=script, __cached__=None, __builtins__=__builtins__, __annotations__={})
main.__loader__ = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", script)
sys.modules["__main__"] = main
channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, CHANNEL)
if can_skip_shutdown:
    gc.freeze()

channel.send(numbers.pack(0))
while os.read(GATE, 1):
    child = syscall(CLONE, CLONE_FLAGS, 0, 0, thread, thread)
    if child == 0:
        break
    if child < 0:
        os._exit(127)
else:
    os._exit(0)

os.close(GATE)
take_request(channel)
try:
    exec(code, main.__dict__)
    status = 0
except SystemExit as ending:
    status = 0 if ending.code is None else ending.code
except BaseException as error:
    error.__traceback__ = error.__traceback__.tb_next
    sys.excepthook(type(error), error, error.__traceback__)
    status = 1
del main
leave(status)
