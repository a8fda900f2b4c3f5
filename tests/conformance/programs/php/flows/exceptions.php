<?php

function run()
{
    $a = $b = 'fixed';
    try {
        $a = source();
        risky();
        $a = 'fixed';
    } catch (Exception $error) {
        sink($a); // flow
        sink($b); // safe
    }
    try {
        throw new RuntimeException(source());
    } catch (RuntimeException $error) {
        sink($error->getMessage()); // flow
    }
}
