      - name: Look for ghlint's address
        if: vars.GHLINT_REPOSITORY == ''
        run: |
          echo "::error::Set the repository variable GHLINT_REPOSITORY to the OWNER/REPO that contains ghlint."
          exit 1
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.GHLINT_REPOSITORY }}
          ref: ${{ vars.GHLINT_VERSION }}
          path: .ghlint-action
          persist-credentials: false
      - uses: ./.ghlint-action
        with:
          repository: ${{ vars.GHLINT_REPOSITORY }}
          version: ${{ vars.GHLINT_VERSION }}
