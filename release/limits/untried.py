"""The rows that no case tries, or not all of, and why. A Rust test that is named here must exist."""

WINDOW = "needs the editor's window"
PEER = "needs a client that breaks the protocol, and `karst` is never one"
OWN_GPU = "follows the GPU's own largest size, which takes more memory to reach than the cap allows"

NOT_AT_ALL: dict[str, dict[str, str]] = {
    "Saves, tests and the debugger": {
        "Lines that the debugger": "the debugger runs only in a window",
        "Shown on the error screen": "needs a window",
    },
    "The editor": {
        "Steps to undo": WINDOW,
        "A brush's radius": WINDOW,
        "A ramp": WINDOW,
        "The pointer's reach": WINDOW,
        "Outlines of selected": WINDOW,
        "A model with a thumbnail": WINDOW,
        "Lines in the console": WINDOW,
        "Nesting of the fields": WINDOW,
    },
    "Multiplayer": {
        "What a client may send": PEER,
        "What may wait": "nothing waits on the simulated network, and a real client cannot be made to lag so",
        "Prediction with no answer": "the simulated network cannot fall silent once a client has joined",
        "Games that net.games": "needs over 100 hosts on a local network",
        "A relay's hosts": "needs 10,000 hosts with addresses of their own",
    },
    "GPU": {
        "Terrain chunks": "no view distance that the settings allow loads so many",
        "Vertices of all": OWN_GPU,
        "Triangles of all": OWN_GPU,
        "Texture side": "Rust test `a_texture_beyond_the_gpu_is_scaled_down_and_keeps_its_brightness`",
        "Lights in view": "past the entities; see the Rust test `none_of_ten_thousand_lights_is_dropped`",
        "The sun's shadows": "is a distance in a picture, which no input can pass",
    },
}

# What of the row is left out.
IN_PART: dict[str, dict[str, str]] = {
    "Scripts": {"Further steps for a cast": "a widget: 5,000 of them are too few to reach the watchdog"},
    "World": {"A light's range_m": "the range that is chosen when it is left out cannot be read back"},
    "Terrain": {
        "Placed scenery": "how far it is drawn",
        "An interlaced PNG": "at the limit, an import takes minutes",
    },
    "UI and sound": {"Sounds that play": "the 256 in a tick cannot be heard apart from the 128 at once"},
    "Saves, tests and the debugger": {"One part of a save": "a part at the limit"},
    "The editor": {"Ancestors of": f"parenting {WINDOW}"},
    "Multiplayer": {
        "Players at once": "only the setting, since a test has at most 16 clients",
        "A ray's look back": "the setting; see the Rust test `a_shot_looks_no_further_back_than_the_limit`",
    },
    "Settings and options": {"Files and folders": "at the limit"},
    "Input files": {"File": "a recording that reaches 240 MiB"},
    "GPU": {
        "Instances:": "at the limit",
        "Instances drawn": "at the limit",
        "Materials of all": "at the limit",
        "render.shadow_size": "lowering needs a GPU whose largest texture is under 8,192",
    },
    "Models": {
        "Memory to decode": "past the limit: no image of an allowed side needs more",
        "Images": "pixels at the limit",
        "Vertices": "at the limit",
        "glTF buffers": "at the limit, which is the whole cap on memory",
        "glTF numbers": "at the limit",
        "FBX scene": "2 GiB, at the limit",
        "OBJ and FBX corners": "FBX",
    },
    "Levels and bakes": {
        "Archives beside": "the 4 GiB unpacked",
        "Triangles in a bake": "at the limit, a bake takes minutes",
        "Lightmap": "texels at the limit, and layers",
        "Light probes": "reading: a forged bake needs XXH3, which Python lacks",
        "Bake file": "only its size on disk, for the same reason; a farm needs a NATS server",
    },
}
