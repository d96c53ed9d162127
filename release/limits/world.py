"""The sections "World" and "Physics"."""

from limits import gltf
from limits.case import Cases, Files
from limits.formats import TRIANGLE_OBJ
from limits.luau import FLAT, HERO, counted, holds, ranged, sized

PLANT: Files = {"plant.obj": TRIANGLE_OBJ}
ANIMATED = f'{FLAT} local hero = world.spawn {{ model = "hero.glb" }}'
CAR = """
local function car(options)
	options.wheels = options.wheels
		or { { offset = V(-1, -0.5, -1) }, { offset = V(1, -0.5, -1) }, { offset = V(0, -0.5, 1) } }
	local own = world.spawn { shape = "box", size_m = V(2, 0.5, 3), at = position(0, 0.9, 0), vehicle = options }
	for tick = 1, 20 do
		own:drive { throttle = 1, steer = 1, brake = tick // 15 }
		test.step()
	end
end
"""

# The row, the field, its least and its most, and a use of it as `x`.
Range = tuple[str, str, float, float, str]

WORLD: list[Range] = [
    ("Position", "a body", -1e9, 1e9, "box { at = position(x, x, x) }"),
    ("Position", "a character", -1e9, 1e9, "camera.follow(walker { at = position(x, 1, x) })"),
    ("size_m", "a static box", 0.001, 1e5, 'box { size_m = x, body = "static" } box()'),
    ("size_m", "a sphere", 0.001, 1e5, 'box { size_m = x, shape = "sphere", at = position(0, 1e6, 0) }'),
    ("size_m", "height_m", 0.001, 1e5, "walker { character = { height_m = x } }"),
    ("size_m", "radius_m", 0.001, 1e5, "walker { character = { radius_m = x } }"),
    ("An entity's scale", "scale", -1e5, 1e5, 'box { scale = x, body = "static" } box()'),
    ("velocity and walk", "velocity", -1e4, 1e4, "box { velocity = V(x, x, x) }"),
    ("velocity and walk", "walk", -1e4, 1e4, "walker():walk(V(x, x, x))"),
    ("jump", "jump", 0, 1e4, "local own = walker() test.step(20) own:jump(x)"),
    ("step_m", "step_m", 0, 1e5, "walker({ character = { step_m = x } }):walk(V(5, 0, 0))"),
    ("step_m", "distance_m", 0, 1e5, "camera.follow(walker(), { distance_m = x })"),
    ("max_slope_deg", "a character", 0, 89, "walker({ character = { max_slope_deg = x } }):walk(V(5, 0, 0))"),
    ("fov_deg", "fov_deg", 1, 170, "camera.set { fov_deg = x }"),
    (
        "The camera's pitch",
        "pitch_deg",
        -90,
        90,
        "camera.set { pitch_deg = x } test.step() assert(math.abs(camera.pitch_deg) <= 89)",
    ),
    ("The camera's pitch", "sun_pitch_deg", -90, 90, "sky.set { sun_pitch_deg = x }"),
    (
        "Other angles",
        "a rotation",
        -1e12,
        1e12,
        "box { rotation = rotation { yaw_deg = x, pitch_deg = x, roll_deg = x } }",
    ),
    ("Other angles", "yaw_deg", -1e12, 1e12, "camera.set { yaw_deg = x }"),
    ("Other angles", "hour", -1e12, 1e12, "sky.set { hour = x }"),
    ("visibility_m", "visibility_m", 1, 1e9, "sky.set { visibility_m = x }"),
    ("exposure_ev100", "exposure_ev100", -10, 24, "sky.set { exposure_ev100 = x }"),
    ("cloud_cover", "cloud_cover", 0, 1, "sky.set { cloud_cover = x }"),
    ("cloud_cover", "softness", 0, 1, "box { light = { cone_deg = 40, softness = x } }"),
    ("lumens", "lumens", 0, 1e9, "box { light = { lumens = x } }"),
    ("lumens", "ambient_nits", 0, 1e9, "sky.set_plain { ambient_nits = x }"),
    ("lumens", "sun_lux", 0, 1e9, "sky.set_plain { sun_lux = x }"),
    ("A light's range_m", "range_m", 0.001, 1e5, "box { light = { range_m = x } }"),
    ("cone_deg", "cone_deg", 0.1, 180, "box { light = { cone_deg = x } }"),
    ("focus_m", "focus_m", 0, 1e5, "camera.set { focus_m = x }"),
    ("f_stop", "f_stop", 0.01, 64, "camera.set { focus_m = 5, f_stop = x }"),
]
CLIPS: list[Range] = [
    ("cloud_cover", "weight", 0, 1, 'animation.play(hero, { clip = "walk", weight = x })'),
    ("A clip's speed", "speed", -100, 100, 'animation.play(hero, { clip = "walk", speed = x })'),
    ("fade_s", "fade_s", 0, 1e5, 'animation.play(hero, { clip = "walk", fade_s = x })'),
    ("fade_s", "time_s", 0, 1e5, 'animation.play(hero, { clip = "walk" }) animation.passed(hero, "walk", x)'),
]
SCATTERS: list[Range] = [
    ("cloud_cover", "sway", 0, 1, "spacing_m = 5, sway = x"),
    ("A scatter's spacing_m", "spacing_m", 0.1, 1e4, "spacing_m = x"),
    ("A scatter's view", "in spacings", 0.001, 500, "spacing_m = 1, view_distance_m = x"),
    ("A scatter's view", "in metres", 0.001, 1e5, "spacing_m = 1000, view_distance_m = x"),
    ("A scatter's scale", "scale", 0.001, 1e3, "spacing_m = 5, scale = { x, x }"),
    ("A scatter's solid", "solid_radius_m", 0, 2, "spacing_m = 5, solid_radius_m = x"),
]
SPRING = 'physics.joint { kind = "spring", entity = box(), anchor = position(0, 5, 0), length_m = 1, %s = x }'
PUSH = "local own = box() own:apply_%s(V(x, 0, 0)) test.step() assert(vector.magnitude(own.velocity) < 20001)"
CAST = "physics.raycast { from = position(0, 5, 0), direction = V(1, 0, 1), max_distance_m = x, %s }"
PHYSICS: list[Range] = [
    ("mass_kg", "mass_kg", 0.001, 1e9, "box { mass_kg = x } box { at = position(0, 1, 0) }"),
    ("friction", "friction", 0, 16, "box { friction = x, at = position(0, 0.5, 0), velocity = V(5, 0, 0) }"),
    ("friction", "grip", 0, 16, "car { grip = x }"),
    ("A body's gravity", "gravity_scale", -100, 100, "box { gravity_scale = x }"),
    ("A body's gravity", "gravity", -100, 100, "physics.set { gravity = x } box() walker()"),
    ("drag", "drag", 0, 1e4, "box { drag = x, velocity = V(50, 0, 0) }"),
    ("drag", "acceleration", 0, 1e4, "car { acceleration = x }"),
    ("drag", "braking", 0, 1e4, "car { braking = x }"),
    (
        "spin",
        "spin",
        -1e4,
        1e4,
        "local own = box { spin = V(x, x, x) } test.step() assert(vector.magnitude(own.spin) < 2701)",
    ),
    ("An impulse", "an impulse", -1e15, 1e15, PUSH % "impulse"),
    ("An impulse", "a force", -1e15, 1e15, PUSH % "force"),
    ("An impulse", "a torque", -1e15, 1e15, "box():apply_torque(V(x, 0, 0))"),
    ("stiffness", "stiffness", 0, 1e12, SPRING % "stiffness"),
    ("stiffness", "damping", 0, 1e12, SPRING % "damping"),
    ("stiffness", "break_force", 0, 1e12, SPRING % "break_force"),
    (
        "stiffness",
        "max_force",
        0,
        1e12,
        'physics.joint { kind = "hinge", entity = box(), motor = { speed = 90, max_force = x } }',
    ),
    ("A cast's", "a ray", 0, 1e4, CAST % ""),
    ("A cast's", "a sphere", 0, 1e4, CAST % 'shape = "sphere"'),
]


def clips(count: int) -> Files:
    own = gltf.Gltf()
    for _ in range(count):
        own.animate()
    return own.files()


def striding() -> Files:
    """A clip that takes its root 100 km in a second."""
    own = gltf.with_skin(1)
    times = own.accessor("SCALAR", 2, b"\0\0\0\0\0\0\x80\x3f")
    sampler = {"input": times, "output": own.points([(0, 0, 0), (1e5, 0, 0)])}
    channel = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
    own.json["animations"] = [{"name": "stride", "samplers": [sampler], "channels": [channel]}]
    return own.files()


def centipede(bones: int) -> Files:
    """A chain of bones, each with a lump of its own."""
    own = gltf.Gltf()
    corners = [(0, 0, 0), (0.4, 0, 0), (0, 0.4, 0), (0, 0, 0.4)]
    faces = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]
    places = own.points([(x + bone / 100, y, z) for bone in range(bones) for x, y, z in corners])
    joints = own.accessor(
        "VEC4", 4 * bones, b"".join(bytes([bone, 0, 0, 0]) * 4 for bone in range(bones)), gltf.U8
    )
    weights = own.accessor("VEC4", 4 * bones, (b"\0\0\x80\x3f" + bytes(12)) * 4 * bones)
    indices = own.indices([4 * bone + corner for bone in range(bones) for corner in faces])
    own.show(
        {"attributes": {"POSITION": places, "JOINTS_0": joints, "WEIGHTS_0": weights}, "indices": indices}
    )
    own.json["nodes"] = [{"mesh": 0, "skin": 0}, *({"children": [bone + 2]} for bone in range(bones - 1)), {}]
    own.add("skins", {"joints": list(range(1, bones + 1))})
    return own.files()


def cases() -> Cases:
    for own in WORLD:
        yield ranged(*own)
    for own in CLIPS:
        yield ranged(*own, ANIMATED, HERO)
    for row, what, least, most, fields in SCATTERS:
        use = f'terrain.scatter {{ model = "plant.obj", {fields} }} walker()'
        yield ranged(row, what, least, most, use, files=PLANT)

    yield holds(
        "Position",
        "a body is held at the edge",
        """local own = box { at = position(1e9 - 1, 0, 0), velocity = V(1e4, 0, 0), stays_awake = true }
        test.step(10)
        test.expect(own.position.x, 1e9, 1e-3)""",
    )
    yield counted("Entities at one", "count", 1_000_000, "world.spawn {}")
    yield counted("Tags on", "count", 64, "own:add_tag(`t{n}`)", "local own = world.spawn {}")
    yield counted(
        "Ancestors", "count", 100, "own = world.spawn { parent = own }", "local own = world.spawn {}"
    )
    yield holds(
        "A character's fall",
        "30 s",
        "local own = walker() test.step(1800) test.expect(own.velocity.y, -200, 0.01)",
    )
    huge = "box { size_m = V(1e5, 1, 1e5), at = position(0, 0.6, 0) } test.step(3) assert_finite()"
    yield holds("Solid ground", "a body 100 km across", f"{FLAT} {huge}")
    yield counted(
        "Clips on one",
        "count",
        32,
        "animation.play(own, { clip = `clip {n}`, blend = true })",
        'local own = world.spawn { model = "m.gltf" }',
        clips(33),
    )
    yield holds(
        "Root motion",
        "100 km a second",
        """local own = world.spawn { model = "m.gltf", solid = false }
        animation.play(own, { clip = "stride", root_motion = true, fade_s = 0 })
        test.step(2)
        local before = own.position
        test.step()
        test.expect(own.position:distance(before), 100, 0.01)""",
        striding,
    )
    yield counted(
        "Scatter rules",
        "count",
        64,
        'terrain.scatter { model = "plant.obj", spacing_m = 5 + n }',
        FLAT,
        PLANT,
    )
    yield holds(
        "A scatter's spacing_m",
        "solid copies",
        FLAT
        + """
        local function use(spacing_m, radius_m)
            terrain.scatter {
                model = "plant.obj", spacing_m = spacing_m, solid_radius_m = radius_m, scale = { 1, 1 },
            }
        end
        use(1, 0.1) use(2, 2) refused("crowd", use, 0.99, 0.1) refused("crowd", use, 1.99, 2)
        walker() test.step(20) assert_finite()""",
        PLANT,
    )


def physics() -> Cases:
    for own in PHYSICS:
        yield ranged(*own, FLAT + CAR)
    yield counted("Layers", "count", 30, "box { layer = `layer {n}` }", says="32")
    yield holds(
        "A motor's speed",
        "far past",
        """for _, x in { -1e300, 1e300 } do
            physics.joint { kind = "hinge", entity = box(), motor = { speed = x }, limits = { -1e9, 1e9 } }
            physics.joint { kind = "slider", entity = box { at = position(9, 0, 0) }, motor = { speed = x } }
        end
        test.step(20) assert_finite()""",
    )
    wheels = """local all = {}
        for own = 1, n do all[own] = { offset = V(own % 2 * 2 - 1, -0.5, own / 16 - 1) } end
        car { wheels = all } assert_finite()"""
    yield sized("Wheels", "most", 32, wheels, FLAT + CAR)
    yield holds(
        "Wheels", "least", f'{FLAT}{CAR} local function use(n) {wheels} end use(1) refused("1 to 32", use, 0)'
    )
    limp = 'animation.set_ragdoll(world.spawn { model = "m.gltf", at = position(0, 1, 0) }, true)'
    yield holds(
        "Bodies in a ragdoll", "250 bones", f"{FLAT} {limp} test.step(60) assert_finite()", centipede(250)
    )
