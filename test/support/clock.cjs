// Preloaded into a bundle, this puts its clock back by CLOCK_BACK_MS, to when stored approvals and holds had not yet expired.
const RealDate = Date;
const now = () => RealDate.now() - Number(process.env.CLOCK_BACK_MS);
globalThis.Date = new Proxy(RealDate, {
  construct: (_, args) => new RealDate(...(args.length > 0 ? args : [now()])),
  get: (_, key) => (key === 'now' ? now : RealDate[key]),
});
