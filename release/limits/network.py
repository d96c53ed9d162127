"""The section "Multiplayer", over the simulated network of `karst test`."""

from limits.case import Case, Cases, Files, edge
from limits.luau import EMPTY, RUN, TEST, counted, game, holds, tests

COUNT_HELD = """
    if not net.is_remote(player) then return end
    state.now, state.ever = 0, state.ever or {}
    for n = 1, 400 do
        if input.held(`a{n}`) then state.now += 1 state.ever[n] = true end
    end"""


def shared(fields: str) -> Files:
    return {"main.luau": f"return {{ {fields} }}"}


def declared(count: int) -> Files:
    messages = ", ".join(f"m{own} = {{ max = 9 }}" for own in range(count))
    return {**tests(case="test.connect()"), **shared(f"messages = {{ {messages} }}")}


def chat(length: int) -> Files:
    says = 'test.send("say", string.rep("a", 2000), test.connect()) test.step(30)'
    return {
        **tests(case=f"{says} test.expect(#state.said, {length})"),
        **shared(
            f"messages = {{ say = {{ max_chars = {length} }} }}, "
            'control = function(state) state.said = input.sent("say") or state.said end'
        ),
    }


def setting(row: str, key: str, most: int) -> Cases:
    yield Case(row, f"{key}, at the limit", EMPTY, f"{RUN} --set {key}={most}")
    yield Case(row, f"{key}, past the limit", EMPTY, f"{RUN} --set {key}={most + 1}", 1, str(most))


def cases() -> Cases:
    yield from setting("Players at once", "net.max_players", 1_024)
    yield from setting("A ray's look back", "net.lag_limit_ms", 1_000)
    counting = shared(f"control = function(state, player) {COUNT_HELD} end")
    yield holds(
        "A player's actions",
        "in one tick",
        """local guest = test.connect()
        for n = 1, 200 do test.hold(`a{n}`, 1, guest) end
        test.step(30)
        test.expect(state.now, 24)""",
        counting,
    )
    yield holds(
        "A player's actions",
        "in all",
        """local guest = test.connect()
        for n = 1, 400 do test.press(`a{n}`, guest) test.step() end
        test.step(30)
        test.expect(#state.ever, 254, 2)""",
        counting,
    )
    # They are sent away, since `test.disconnect` takes no player past 256.
    visit = "test.connect() state.out = true test.step(3) state.out = false"
    kicks = shared(
        """control = function(state, player)
            if state.out and net.is_remote(player) then net.kick(player, "") end
        end"""
    )
    yield counted("New players", "count", 1_024, visit, files=kicks, says="refused")
    yield from edge("Declared messages", "count", 200, declared, TEST)
    yield from edge("Declared messages", "text", 2_000, chat, TEST)
    yield holds(
        "Entities that a client",
        "it owns 300",
        """local guest = test.connect { delay_ms = 400 }
        test.step(120)
        test.hold("forward", 1, guest)
        test.step(3)
        local ahead = 0
        for _, at in test.client(guest).positions do
            if at.z < -0.01 then ahead += 1 end
        end
        test.expect(ahead, 64)""",
        shared(
            """join = function(state, player)
                if not net.is_remote(player) then return end
                state.all = {}
                for n = 1, 300 do
                    state.all[n] = world.spawn { shape = "box", at = position(n, 0), owner = player }
                end
            end,
            control = function(state, player)
                if not net.is_remote(player) then return end
                for _, own in state.all do own.position -= vector.create(0, 0, input.axis("forward")) end
            end"""
        ),
    )
    yield holds(
        "Entities whose motion",
        "4,000 move",
        """local guest = test.connect()
        local function risen()
            local count = 0
            for _, at in test.client(guest).positions do
                if at.y > 0.001 then count += 1 end
            end
            return count
        end
        test.step(60)
        for _, own in world.find {} do own.position += V(0, 1, 0) end
        test.step_until(function() return risen() > 0 end)
        test.expect(risen(), 400)
        test.step(120)
        test.expect(risen(), 4000)""",
        game(
            start='for n = 1, 4000 do world.spawn { shape = "box", at = position(n / 20, 0) } end',
            tick="for _, own in world.find {} do own.position += V(0, 0, 0.01) end",
        ),
    )
    yield holds(
        "Bursts of particles",
        "2,000 a tick",
        "local guest = test.connect() test.step(30) test.client(guest)",
        game(tick="for _ = 1, 2000 do particles.emit { at = O } end"),
    )
    # A client knows every space's name, so it is asked for one's water.
    level = 'ui.label(tostring(spaces.within("s2", function() return terrain.water_level_m end)))'
    for count, seen in ((16, "0"), (17, "nil")):
        body = f"""for n = 2, {count} do spaces.add {{ name = `s{{n}}` }} end
            spaces.within("s2", function() terrain.generate {{ preset = "islands" }} end)
            local guest = test.connect()
            test.step(30)
            test.expect(test.client(guest).texts, {{ "{seen}" }})"""
        yield holds("Spaces that a client", f"{count} of them", body, game(draw=level))
