-- Stores the copy of a photo or voice note, unless its message has been unsent or erased meanwhile.
local c = load(args.customer)
if not c or c.unfetched[1] ~= args.seq then return outcome('unchanged') end
add_file(COPIES, c, args.seq, args.copy)
return outcome('changed')
