-- Sets a customer's name, unless they have been erased.
local c = load(args.customer)
if c then
  set_name(c, args.name)
  save(c)
end
return outcome('done')
