local c = load(args.customer)
if c then
  set_name(c, args.name)
  save(c)
end
return reply({})
