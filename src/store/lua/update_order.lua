-- A step in an order's life that staff take, made whole and once.
local seen = args.nonce and key('seen', digest(args.nonce))
if seen and call('EXISTS', seen) == 1 then return outcome('repeated') end
local write = prepare_update(args)
if not write then return outcome('outdated') end
write()
if seen then call('SET', seen, 1, 'PX', 2 * DAY) end
return outcome('made')
