-- Logs a turn's events so far, and says whether its answer is still wanted.
local c, held, fresh = leased()
if not held then return reply({}) end
local superseded = is_superseded(c, args.reads)
if fresh then record(c, args.entries, superseded) end
save(c)
return reply({ wanted = not superseded })
