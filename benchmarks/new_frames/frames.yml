Data_breach:
  definition: An Intruder gets into a System without leave, often to take Data.
  roles: [Intruder, System, Data]
  other_roles: [Time]
  words: [hack.v, breach.v, compromise.v, infiltrate.v]
Ride_hailing:
  definition: A Passenger asks for a Ride to a Destination.
  roles: [Passenger, Ride, Destination]
  other_roles: [Time]
  words: [hail.v, book.v, order.v, flag down.v]
Immunisation:
  definition: A Provider protects a Patient against a Disease with a vaccine.
  roles: [Provider, Patient, Disease]
  other_roles: [Time, Place]
  words: [vaccinate.v, immunise.v, inoculate.v, jab.v]
Software_release:
  definition: A Developer makes Software available to an Audience.
  roles: [Developer, Software, Audience]
  other_roles: [Time]
  words: [ship.v, release.v, deploy.v, roll out.v]
Crowdfunding:
  definition: A Campaigner gathers an Amount from many Backers for a Project.
  roles: [Campaigner, Amount, Project, Backers]
  other_roles: [Time]
  words: [crowdfund.v, raise.v, collect.v]
