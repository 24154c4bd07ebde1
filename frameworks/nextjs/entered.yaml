name: nextjs
language: typescript
entered:
  conventions:
    - as: page
      files: >-
        */app/*page.* */app/*layout.* */app/*loading.* */app/*error.* */app/*not-found.* */app/*template.* */app/*default.*
        */app/*route.* */app/*sitemap.* */app/*robots.* */pages/* /middleware.* /src/middleware.* */instrumentation.*
      maybe: true
      reason: Next.js loads a file of this name, and uses its exports
