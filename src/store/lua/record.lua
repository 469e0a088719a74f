-- Logs a turn's events so far, and says whether its answer is still wanted.
local c, held, fresh = leased()
if not held then return reply({}) end
local moot = is_moot(c, args.reads)
if fresh then record(c, args.entries, moot) end
save(c)
return reply({ wanted = not moot })
