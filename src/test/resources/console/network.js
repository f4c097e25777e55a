// Runs before each page, and makes chosen requests fail or wait. Its rules outlast a reload.
(() => {
  const real = window.fetch;
  const rules = () => JSON.parse(sessionStorage.getItem("test.network")) ?? [];
  window.heldRequests = [];
  const held = () => new Promise((resolve, reject) => window.heldRequests.push({ resolve, reject }));

  window.fetch = async (path, options = {}) => {
    const request = `${options.method ?? "GET"} ${path}`;
    const fault = rules().find(({ pattern }) => new RegExp(`^(${pattern})$`).test(request))?.fault;
    if (fault === "LOST_REQUEST") {
      throw new TypeError("The request was lost.");
    }
    if (fault === "LATE_REQUEST") {
      await held();
    }
    const reply = await real(path, options);
    if (fault === "LOST_REPLY") {
      throw new TypeError("The reply was lost.");
    }
    if (fault === "LATE_REPLY") {
      await held();
    }
    return reply;
  };
})();
