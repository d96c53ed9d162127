--!strict
-- Worker ants. They are not solid: the hero can walk between their legs.

local ant = {}

-- One that goes round `stops`, beginning at `first`.
function ant.spawn_worker(stops: { Position }, first: number, carries: boolean): Entity
	local worker = world.spawn {
		at = stops[first],
		model = "assets/models/ant.glb",
		solid = false,
		tags = { "talker", "worker" },
		behaviour = { "insects/errands", "insects/gait" },
		data = {
			talk = "talks/worker",
			prompt = "Talk to the ant",
			earshot_m = 5.5,
			face = vector.create(0, 2.2, -1.8),
			voice = 1.1 + 0.3 * math.random(),
			resting = "work",
			stops = stops,
			next_stop = first % #stops + 1,
			speed = 2.7 + 0.6 * math.random(),
		},
	}
	if carries then
		worker.data.load = world.spawn {
			parent = worker,
			bone = "head",
			at = position(0, -0.2, -1.5),
			rotation = rotation { pitch_deg = 12 },
			model = "assets/models/leaf.glb",
			solid = false,
			visible = first < #stops,
		}
	end
	return worker
end

return ant
