if not set_stage(args.number, args.stage) then return reply({}) end
local chat = call('HGET', key('order', args.number), 'chat')
local c = chat and load(chat)
local log = c or load_shop()
append(log, args.entry)
tell(log, c and args.tidings)
return reply({ changed = true })
